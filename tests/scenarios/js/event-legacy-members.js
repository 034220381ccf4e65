// Setting `returnValue` to false cancels the event, but not up to Node 20.
const event = new Event('knock', { cancelable: true });
console.log(event.srcElement, event.composed, event.cancelBubble, event.returnValue, Event.AT_TARGET);
event.returnValue = false;
console.log(event.defaultPrevented);
