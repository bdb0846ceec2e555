// ESLint's rules against circles do not follow `require`, which the runtime's scripts use.
export default {
  forbidden: [{ name: 'no-circular', severity: 'error', from: {}, to: { circular: true } }],
};
