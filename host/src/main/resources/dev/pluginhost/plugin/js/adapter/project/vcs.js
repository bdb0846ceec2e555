// What Git says of the project.
import { execFile } from 'node:child_process';

/** @import { Project } from '../types.js' */

/** Either is undefined where there is none, as on a detached head. @param {Project} project */
export async function branchesOf({ git: isRepository, paths }) {
  if (!isRepository) return {};

  /** Its output, unless it has no answer. @param {string[]} args @returns {Promise<string | undefined>} */
  const git = (...args) =>
    new Promise((resolve, reject) => {
      execFile('git', args, { cwd: paths.worktree }, (error, stdout) => {
        if (typeof error?.code === 'string') reject(new Error(`git could not be run: ${error.message}`));
        else resolve(stdout.trim() || undefined);
      });
    });

  async function usualBranch() {
    const local = (await git('for-each-ref', '--format=%(refname:short)', 'refs/heads'))?.split(/\r?\n/) ?? [];
    return [await git('config', 'init.defaultBranch'), 'main', 'master'].find((name) => name && local.includes(name));
  }

  const [current, remote] = await Promise.all(['HEAD', 'refs/remotes/origin/HEAD'].map((ref) => git('symbolic-ref', '--quiet', '--short', ref)));
  return { current, default: remote?.replace(/^origin\//, '') ?? (await usualBranch()) };
}
