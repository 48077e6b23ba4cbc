export default {
  test: { setupFiles: ["e2e/standin.js"], testTimeout: 180_000 },
};
