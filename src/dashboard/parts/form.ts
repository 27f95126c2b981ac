/** Keeps the browser from sending the form, and reads its fields by name. */
export function takeForm(event: Event): (name: string) => string {
  event.preventDefault();
  const fields = new FormData(event.currentTarget as HTMLFormElement);
  return (name) => String(fields.get(name) ?? "");
}
