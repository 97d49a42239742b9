// Shows preferences in a settings form: the offline dialog's, or the online page's.

export function fillForm(form, preferences) {
  for (const [name, value] of Object.entries(preferences)) {
    const field = form.elements[name];
    if (field) field[typeof value === "boolean" ? "checked" : "value"] = value;
  }
}
