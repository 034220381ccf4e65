// Each follower has aborted before the first event fires, except on Node 20. The first reason wins.
if (!AbortSignal.any) process.exit();
const [first, second] = [new AbortController(), new AbortController()];
const either = AbortSignal.any([second.signal, first.signal]);
const nested = AbortSignal.any([either, AbortSignal.any([])]);
either.onabort = () => console.log('either', either.reason, nested.aborted);
nested.onabort = () => console.log('nested', nested.reason);
first.signal.onabort = () => {
  console.log('first', either.aborted);
  second.abort('second');
};
first.abort('first');
console.log(AbortSignal.any([new AbortController().signal, second.signal, first.signal]).reason);
