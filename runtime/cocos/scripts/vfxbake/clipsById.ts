/** The first clip named `KIND_ID` or `KIND_ID_*`. */
export function findClipById(
  clipNames: readonly string[],
  kind: "skill" | "sigil",
  id: number | string,
): string | undefined {
  const stem = `${kind}_${id}`;
  const prefix = `${stem}_`;
  return clipNames.find((name) => name === stem || name.startsWith(prefix));
}
