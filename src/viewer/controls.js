// What the user's clicks, keys and touches do to the viewer.
/* global byId */
/* exported listenToControls */

/** How far a finger moves sideways, in pixels, before it counts as a drag. */
const LEAST_DRAG = 6;
const ZOOM_STEP = 2;

/** @param {Viewer} viewer */
function listenToButtons(viewer) {
  /** @param {string} id @param {(event: MouseEvent) => void} move */
  const onClick = (id, move) =>
    byId(id).addEventListener('click', (event) => viewer.byHand(() => move(event)));
  onClick('first', () => viewer.goTo(0));
  onClick('back', () => viewer.goTo(viewer.step - 1));
  onClick('next', () => viewer.goTo(viewer.step + 1));
  onClick('last', () => viewer.goTo(Infinity));
  onClick('go-to-fate', () => viewer.goTo(Infinity));
  onClick('parting', () => viewer.goToMoment(viewer.parting.moment));
  onClick('close-causes', () => viewer.closeCauses());
  for (const list of ['console', 'causes', 'story']) {
    onClick(list, (event) => {
      const moment = /** @type {Element} */ (event.target).closest('button')?.dataset.moment;
      if (event.target === byId('earlier')) viewer.listEarlierLines();
      // The first click of two may have scrolled the page, to bring the causes into view.
      if (moment === undefined || event.detail > 1) return;
      if (list === 'console') viewer.openCauses(Number(moment));
      else viewer.goToMoment(Number(moment));
    });
  }
  byId('zoom-in').addEventListener('click', () => viewer.timeline.zoom(ZOOM_STEP));
  byId('zoom-out').addEventListener('click', () => viewer.timeline.zoom(1 / ZOOM_STEP));
  byId('zoom-all').addEventListener('click', () => viewer.timeline.zoom(0));
  byId('theme').addEventListener('click', () => viewer.switchTheme());
  byId('play').addEventListener('click', () => viewer.setPlaying(!viewer.player));
  byId('speed').addEventListener('change', () => viewer.setPlaying(viewer.player !== 0));
  viewer.slider.addEventListener('input', () =>
    viewer.byHand(() => viewer.goTo(Number(viewer.slider.value) - 1)),
  );
}

/**
 * Follows a press and a drag. A finger counts only once it has moved sideways or been lifted, since
 * until then it may be starting to scroll the page.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} follow
 */
function onDrag(element, follow) {
  /** @type {{ x: number, y: number, isDragging: boolean } | undefined} */
  let press;
  element.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, isDragging: event.pointerType !== 'touch' };
    if (press.isDragging) follow(event);
  });
  element.addEventListener('pointermove', (event) => {
    if (!press) return;
    const rise = Math.abs(event.clientY - press.y);
    press.isDragging ||= Math.abs(event.clientX - press.x) > Math.max(LEAST_DRAG, rise);
    if (press.isDragging) follow(event);
  });
  element.addEventListener('pointerup', (event) => {
    if (press && Math.abs(event.clientY - press.y) <= LEAST_DRAG) follow(event);
    press = undefined;
  });
  element.addEventListener('pointercancel', () => (press = undefined));
}

/** @param {Viewer} viewer */
function listenToTimeline(viewer) {
  onDrag(byId('timeline'), ({ clientX, clientY }) =>
    viewer.byHand(() => viewer.goTo(viewer.timeline.stepAt(clientX, clientY), false)),
  );
  onDrag(byId('overview'), ({ clientX }) =>
    viewer.byHand(() => viewer.goTo(viewer.timeline.centreOn(clientX), false)),
  );
  // A pinch on a touchpad comes as the wheel with Ctrl.
  byId('timeline').addEventListener('wheel', (event) => {
    const { ctrlKey, clientX, deltaX, deltaY } = event;
    if (ctrlKey)
      viewer.timeline.zoom(ZOOM_STEP ** -Math.max(-1, Math.min(deltaY / 100, 1)), clientX);
    else if (Math.abs(deltaX) > Math.abs(deltaY)) viewer.timeline.pan(deltaX);
    else return;
    event.preventDefault();
  });
}

/** @param {Viewer} viewer */
function listenToKeys(viewer) {
  // A control that was reached with Tab keeps its own keys. One that was clicked does not.
  let hasTabbed = false;
  addEventListener('pointerdown', () => (hasTabbed = false));
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    hasTabbed ||= key === 'Tab';
    const keepsKey =
      target === byId('filter') ||
      (hasTabbed && target instanceof HTMLSelectElement) ||
      (hasTabbed && target instanceof HTMLButtonElement && key === ' ');
    if (event.ctrlKey || event.altKey || event.metaKey || keepsKey) return;
    /** @param {1 | -1} direction */
    const move = (direction) =>
      viewer.byHand(() =>
        event.shiftKey ? viewer.goToCallback(direction) : viewer.goTo(viewer.step + direction),
      );
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowRight: () => move(1),
      ArrowLeft: () => move(-1),
      Home: () => viewer.byHand(() => viewer.goTo(0)),
      End: () => viewer.byHand(() => viewer.goTo(Infinity)),
      Escape: () => viewer.closeCauses(),
      ' ': () => viewer.setPlaying(!viewer.player),
      '+': () => viewer.timeline.zoom(ZOOM_STEP),
      '=': () => viewer.timeline.zoom(ZOOM_STEP),
      '-': () => viewer.timeline.zoom(1 / ZOOM_STEP),
      0: () => viewer.timeline.zoom(0),
    };
    if (!actions[key]) return;
    actions[key]();
    event.preventDefault();
  });
}

/** @param {Viewer} viewer */
function listenToControls(viewer) {
  listenToButtons(viewer);
  listenToTimeline(viewer);
  listenToKeys(viewer);
}
