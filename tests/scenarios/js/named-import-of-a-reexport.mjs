// A CommonJS module that passes on another's names in a loop, as Vue's does, has them as named exports.
import { a } from './parts/reexports.cjs';
console.log(a);
