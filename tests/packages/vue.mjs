import { nextTick, reactive, watch } from 'vue';

const state = reactive({ count: 0, timer: undefined });
watch(
  () => state.count,
  (count) => console.log('saw', count),
);
state.timer = setTimeout(() => console.log('not cleared'), 10);
state.count++;
state.count++;
clearTimeout(state.timer);
console.log('changed');
await nextTick();
console.log('flushed');
