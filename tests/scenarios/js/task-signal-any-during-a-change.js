// A follower made during a change starts with the new priority, and hears nothing of that change.
const controller = new TaskController();
const aborted = TaskSignal.any([AbortSignal.abort(null)], { priority: controller.signal });
aborted.onprioritychange = ({ target, isTrusted }) => {
  const late = TaskSignal.any([], { priority: aborted });
  late.onprioritychange = () => console.log('late heard');
  console.log(target === aborted, isTrusted, aborted.reason, late.priority, late.aborted);
};
controller.setPriority('background');
const unlinked = TaskSignal.any([], { priority: controller.signal });
controller.abort();
console.log(unlinked.aborted);
