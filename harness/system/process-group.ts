/** Kills the process group that `leader` began, whose members may have outlived it. Windows has no such groups. */
export function killGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined && process.platform !== 'win32') process.kill(-leader, 'SIGKILL');
  } catch {
    // They have gone already.
  }
}
