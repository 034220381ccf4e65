// How ordinary values are printed.
class Point { constructor() { this.x = 1; this.y = 2; } }
class Empty {}
const loop = { name: 'loop' };
loop.self = loop;
console.log('text', 1, -0, 1e21, 0.1, 10n, true, null, undefined, NaN, Symbol('s'));
console.log([], {}, [1, 'a', [2, [3, [4]]]], { a: { b: { c: { d: 1 } } } }, [, 1, , , 2]);
console.log({ 'a-b': "it's", c: 'say "x"', d: 'line\nbreak' });
console.log(new Point(), new Empty(), Point, function named() {}, () => {}, async function f() {});
console.log(new Map([['a', 1], [{}, [2]]]), new Set([1, 'b']), new Map(), new WeakMap());
console.log(new Date(0), /a+/gi, new Number(1), new String('s'), Object.create(null), loop);
console.log(Promise.resolve(4), new Promise(() => {}), { get a() { return 1; }, set b(v) {} });
console.log(new Uint8Array([1, 2]), Buffer.from('hi'));
console.log('%s is %d, %i, %f, %j, %o %% %c', 'x', 1.5, 2.5, '3.5', { a: 1 }, 5, 'css', 'more');
console.log(Array.from({ length: 30 }, (_, i) => i * 7));
console.log(Array.from({ length: 120 }, (_, i) => i));
console.log(Array.from({ length: 8 }, (_, i) => `word number ${i}`));
console.log({ first: 'a'.repeat(30), second: 'b'.repeat(30), third: { deep: ['c'.repeat(30)] } });
console.log([{ status: 'fulfilled', value: 1 }, { status: 'rejected', reason: 'no' }]);
console.log();
console.group('group');
console.log('a\nb');
console.groupEnd();
console.count();
console.count();
console.info('info');
process.stdout.write('no ');
process.stdout.write('break\n');
console.log(structuredClone({ a: [1, new Map([[1, new Set([2])]])], d: new Date(5), r: /x/g }));
