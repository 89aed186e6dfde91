// Package abi has the numbers by which COM interfaces are known and called.
//
// The comment on each is its name in the system's headers, against which a test checks it.
package abi

// A GUID names an interface or a class.
type GUID string

// A Slot is a method's place in its interface's table.
type Slot int

// The methods of every interface.
const (
	QueryInterface Slot = 0 // IUIAutomation2.QueryInterface
	AddRef         Slot = 1 // IUIAutomation2.AddRef
	Release        Slot = 2 // IUIAutomation2.Release
)

// The classes and interfaces of the shell.
const (
	ShellLinkClass  GUID = "00021401-0000-0000-c000-000000000046" // CLSID_ShellLink
	ShellLink       GUID = "000214f9-0000-0000-c000-000000000046" // IID_IShellLinkW
	PersistFile     GUID = "0000010b-0000-0000-c000-000000000046" // IID_IPersistFile
	ShellItem       GUID = "43826d1e-e718-42ee-bc55-a1e261c37bfe" // IID_IShellItem
	ShellItems      GUID = "70629033-e363-4a28-a567-0db78006e6d7" // IID_IEnumShellItems
	ItemsOfFolder   GUID = "94f60519-2850-4924-aa5a-d15e84868039" // BHID_EnumItems
	ActivationClass GUID = "45ba127d-10a8-46ea-8ab7-56ea9078943c" // CLSID_ApplicationActivationManager
	Activation      GUID = "2e941141-7f97-4756-ba1d-9decde894a3d" // IID_IApplicationActivationManager
)

// Their methods.
const (
	LinkPath         Slot = 3  // IShellLinkW.GetPath
	LinkArguments    Slot = 10 // IShellLinkW.GetArguments
	LinkSetArguments Slot = 11 // IShellLinkW.SetArguments
	LinkSetPath      Slot = 20 // IShellLinkW.SetPath
	FileLoad         Slot = 5  // IPersistFile.Load
	FileSave         Slot = 6  // IPersistFile.Save
	ItemBind         Slot = 3  // IShellItem.BindToHandler
	ItemName         Slot = 5  // IShellItem.GetDisplayName
	ItemsNext        Slot = 3  // IEnumShellItems.Next
	ActivateApp      Slot = 3  // IApplicationActivationManager.ActivateApplication
)

// The forms of an item's name.
const (
	NameShown    = 0          // SIGDN_NORMALDISPLAY
	NameInFolder = 0x80018001 // SIGDN_PARENTRELATIVEPARSING
)
