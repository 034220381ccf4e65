// The gaps between frames are idle periods.
let framesLeft = 30;
requestAnimationFrame(function draw() {
  if (--framesLeft > 0) requestAnimationFrame(draw);
});
requestIdleCallback(() => console.log(framesLeft > 0 ? 'idle between frames' : 'idle only after the last frame'));
