import './empty.mjs';
console.log('module runs');
