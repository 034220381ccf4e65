/* global expect, it */
import { choose, everyOrder } from 'evsim';

it('fails from an ES module', () => everyOrder(() => expect(choose(1, 2)).toBe(1)));
