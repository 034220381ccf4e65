export default { test: { include: ['*.vitest.*'], maxWorkers: 1 } };
