//go:build linux

package wlr

// The interfaces, by the names that the registry has for them.
const (
	compositorInterface  = "wl_compositor"
	shmInterface         = "wl_shm"
	seatInterface        = "wl_seat"
	outputInterface      = "wl_output"
	xdgOutputInterface   = "zxdg_output_manager_v1"
	screencopyInterface  = "zwlr_screencopy_manager_v1"
	pointerInterface     = "zwlr_virtual_pointer_manager_v1"
	keyboardInterface    = "zwp_virtual_keyboard_manager_v1"
	layerShellInterface  = "zwlr_layer_shell_v1"
	dataControlInterface = "zwlr_data_control_manager_v1"
	idleInterface        = "ext_idle_notifier_v1"
	oldIdleInterface     = "org_kde_kwin_idle"
)

// Requests.
const (
	compositorCreateSurface, compositorCreateRegion                     = 0, 1
	surfaceDestroy, surfaceAttach, surfaceSetInputRegion, surfaceCommit = 0, 1, 5, 6
	regionDestroy, regionAdd                                            = 0, 1
	shmCreatePool                                                       = 0
	poolCreateBuffer, poolDestroy                                       = 0, 1
	bufferDestroy                                                       = 0
	seatGetPointer                                                      = 0
	seatPointerRelease                                                  = 1
	xdgGetOutput                                                        = 1

	screencopyOutput, screencopyRegion = 0, 1
	frameCopy, frameDestroy            = 0, 1

	createPointer                                                                       = 0
	pointerMotionAbsolute, pointerButton, pointerFrame, pointerAxisSource, pointerNotch = 1, 2, 4, 5, 7
	createKeyboard                                                                      = 0
	keyboardKeymap, keyboardKey, keyboardModifiers                                      = 0, 1, 2

	layerShellGetSurface                                                                 = 0
	layerSetSize, layerSetAnchor, layerSetExclusiveZone, layerAckConfigure, layerDestroy = 0, 1, 2, 6, 7

	dataCreateSource, dataGetDevice = 0, 1
	dataSetSelection                = 0
	sourceOffer, sourceDestroy      = 0, 1
	offerReceive, offerDestroy      = 0, 1

	idleGetNotification, oldIdleGetTimeout = 1, 0
	idleDestroy                            = 0
)

// Events.
const (
	onSeatCapabilities                                     = 0
	onPointerEnter                                         = 0
	onOutputGeometry, onOutputMode                         = 0, 1
	onXDGPosition, onXDGSize, onXDGName                    = 0, 1, 3
	onFrameBuffer, onFrameFlags, onFrameReady, onFrameFail = 0, 1, 2, 3
	onLayerConfigure                                       = 0
	onDataOffer, onDataSelection                           = 0, 1
	onSourceSend, onSourceCancelled                        = 0, 1
	onIdleResumed                                          = 1
)

// Values of arguments.
const (
	hasPointer, hasKeyboard                          = 1, 2
	isCurrentMode                                    = 1
	isUpsideDown                                     = 1
	released, pressed                                = 0, 1
	verticalAxis, horizontalAxis                     = 0, 1
	wheelSource                                      = 0
	xkbKeymap                                        = 1
	overlayLayer                                     = 3
	anchorTop, anchorBottom, anchorLeft, anchorRight = 1, 2, 4, 8
)
