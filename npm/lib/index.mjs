// One copy of the library serves both kinds of module.
import library from './index.js';

export default library;
export const { choose, everyOrder } = library;
