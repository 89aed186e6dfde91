// KWin runs this once, after a line that sets `task`. It activates the window that the task names, if any, and sends back all.
const box = r => [r.x, r.y, r.x + r.width, r.y + r.height].map(Math.round);
const idOf = w => (w ? String(w.internalId) : "");
const isAmong = (those, current) => those.length === 0 || Array.from(those).includes(current);

const windows = Array.from(workspace.stackingOrder).filter(w => !w.deleted);
for (const w of windows.filter(w => idOf(w) === task.activate)) {
    w.minimized = false;
    workspace.activeWindow = w;
}
callDBus(task.service, task.path, task.interface, "Deliver", JSON.stringify(windows.reverse().map(w => ({
    id: idOf(w), owner: idOf(w.transientFor), title: w.caption, app: w.resourceClass, pid: w.pid,
    bounds: box(w.clientGeometry), outer: box(w.frameGeometry),
    active: w.active, modal: w.modal, popup: w.popupWindow, tooltip: w.tooltip || w.dndIcon, special: w.specialWindow,
    hidden: w.minimized || w.hidden || !isAmong(w.desktops, workspace.currentDesktop) || !isAmong(w.activities, workspace.currentActivity),
}))));
