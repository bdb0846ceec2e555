// What a script sees in the primary process. No worker can be forked.
module.exports = { isMaster: true, isPrimary: true, isWorker: false, workers: {}, settings: {} };
