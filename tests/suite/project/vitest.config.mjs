export default { test: { include: ['*.vitest.mjs'], testTimeout: 120000, hookTimeout: 120000 } };
