// Shows preferences in a settings form: the dialog's, or the settings page's.

export function fillForm(form, preferences) {
  for (const [name, value] of Object.entries(preferences)) {
    const field = form.elements[name];
    if (field) field[typeof value === "boolean" ? "checked" : "value"] = value;
  }
  form.dispatchEvent(new Event("change"));
}
