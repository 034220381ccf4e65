// A deadline is at most 50 ms away, and a timer brings it nearer. One that timed out has no time.
requestIdleCallback((first) => {
  console.log(first instanceof IdleDeadline, first.didTimeout, first.timeRemaining() <= 50);
  const beat = setInterval(() => {}, 20);
  requestIdleCallback((second) => {
    console.log('before the timer', second.timeRemaining() <= 21);
    clearInterval(beat);
    cancelIdleCallback(requestIdleCallback(() => console.log('cancelled')));
  });
});
