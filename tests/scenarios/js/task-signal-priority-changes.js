// A change of priority reaches the signals that follow, oldest first, and cannot be nested.
const leader = new TaskController();
const child = TaskSignal.any([], { priority: leader.signal });
const grandchild = TaskSignal.any([child], { priority: child });
const fixed = TaskSignal.any([leader.signal], { priority: 'background' });
const sibling = TaskSignal.any([], { priority: leader.signal });
const signals = { leader: leader.signal, child, grandchild, fixed, sibling };
for (const [name, signal] of Object.entries(signals)) {
  signal.onprioritychange = (event) => {
    const priorities = Object.values(signals).map((one) => one.priority);
    console.log(name, event instanceof TaskPriorityChangeEvent, event.previousPriority, priorities.join());
    try {
      leader.setPriority('background');
    } catch (error) {
      console.log(error.name);
    }
  };
}
leader.setPriority('user-blocking');
console.log(scheduler instanceof Scheduler, TaskSignal.any([]).priority);
(async () => {
  const doomed = scheduler.postTask(() => console.log('ran'), { signal: fixed });
  leader.abort('reason');
  await doomed.catch((reason) => console.log(reason));
  for (const options of [{ delay: -1 }, { priority: null }, { signal: {} }, 7])
    await scheduler.postTask(() => {}, options).catch((error) => console.log(error.name));
})();
