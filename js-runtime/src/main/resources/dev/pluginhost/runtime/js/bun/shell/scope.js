const state = require('../../internal/state.js');

/** What a script's commands can change. A subshell, and each stage of a pipeline, has a copy. */
class Scope {
  /** That of the latest command. */
  status = 0;
  exited = false;

  /**
   * @param {string} cwd
   * @param {Record<string, unknown>} exported
   * @param {Record<string, unknown>} [local] variables that programs do not get
   */
  constructor(cwd, exported, local = {}) {
    this.cwd = cwd;
    this.exported = Object.assign(state.createEnvironment(Object.create(null)), exported, { PWD: cwd });
    this.local = Object.assign(state.createEnvironment(Object.create(null)), local);
  }

  copy() {
    return Object.assign(new Scope(this.cwd, this.exported, this.local), { status: this.status });
  }

  /** @param {string} name @returns {string} */
  get(name) {
    if (name === '?') return String(this.status);
    return (/^\d$/.test(name) ? process.argv[Number(name)] : (this.exported[name] ?? this.local[name])) ?? '';
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    (name in this.exported ? this.exported : this.local)[name] = value;
  }

  /** @param {string} directory */
  enter(directory) {
    Object.assign(this.exported, { OLDPWD: this.cwd, PWD: directory });
    this.cwd = directory;
  }
}

module.exports = { Scope };
