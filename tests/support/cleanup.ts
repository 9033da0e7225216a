const chores = [];

/** Like `afterAll`, for a module that is loaded once and serves many test files. */
export const afterFile = (chore) => void chores.push(chore);

export async function cleanUp() {
  for (const chore of chores.splice(0).reverse()) await chore();
}
