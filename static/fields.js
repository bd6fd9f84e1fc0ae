// What has been entered in a form, for the scripts that carry it over to a newer copy of the form.

export const isTick = (field) => field.matches("[type=checkbox], [type=radio]");
export const valueOf = (field) => (isTick(field) ? field.checked : field.value);

export function isEdited(field) {
  if (field.matches("select")) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  return field.matches("input, textarea") && valueOf(field) !== (isTick(field) ? field.defaultChecked : field.defaultValue);
}

// See campaigns/web/edits.py. A value that is carried over was entered against what the older form showed, so the
// server must compare it with that. Boxes are carried over one by one, and so undo nothing.
export const shownIn = (form) => form.querySelector("[type=hidden][name=shown]");

export function stillShown(older, newer, edited) {
  const before = JSON.parse(older);
  const kept = edited.filter(({ type, name }) => type !== "checkbox" && name in before).map(({ name }) => [name, before[name]]);
  return JSON.stringify({ ...JSON.parse(newer), ...Object.fromEntries(kept) });
}
