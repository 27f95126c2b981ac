import type { VNode } from "preact";
import { enumName, type RateLimit } from "../../model/queue.ts";
import { ChoiceField, DurationField, type FieldProps, RateField, TextField } from "../forms/fields.tsx";
import { type FormValues, missing } from "../forms/form-values.ts";

/** How one kind of setting is shown and read. An empty field is read as undefined. */
export interface Control<Value> {
  show(props: FieldProps<Value>): VNode;
  read(values: FormValues, name: string, before: Value | null): Value | undefined;
}

export interface Setting<Value> {
  label: string;
  control: Control<Value>;
  hint?: string;
  /** What it means when it is empty. */
  placeholder?: string;
}

export type SettingsForm<Settings> = { [Name in keyof Settings]?: Setting<NonNullable<Settings[Name]>> };

export const wholeNumber: Control<number> = {
  show: (props) => <TextField {...props} />,
  read: (values, name) => values.whole(name),
};

export const milliseconds: Control<number> = {
  show: (props) => <DurationField {...props} />,
  read: (values, name) => values.durationMs(name),
};

export const seconds: Control<number> = {
  show: (props) => <DurationField {...props} value={props.value == null ? null : props.value * 1000} />,
  read(values, name) {
    const ms = values.durationMs(name);
    return ms === undefined ? undefined : Math.ceil(ms / 1000);
  },
};

export const rate: Control<RateLimit> = {
  show: (props) => <RateField {...props} />,
  read(values, name, before) {
    const hasOnlyWindow =
      values.whole(`${name}.count`) === undefined && (values.durationMs(`${name}.perMs`) ?? 1000) !== 1000;
    return hasOnlyWindow && !before ? missing(`${name}.count`) : values.rate(name);
  },
};

export const commaList: Control<string[]> = {
  show: (props) => <TextField {...props} value={props.value?.join(", ")} />,
  // An item may hold a comma, so text that was not touched is not split.
  read: (values, name, before) =>
    before && values.text(name) === before.join(", ").trim() ? before : values.list(name),
};

export function choice<Value extends string>(choices: Record<Value, string>): Control<Value> {
  return {
    show: (props) => <ChoiceField {...props} choices={choices} />,
    read: (values, name) => values.text(name) as Value,
  };
}

export function either(ifFalse: string, ifTrue: string): Control<boolean> {
  return {
    show: (props) => (
      <ChoiceField {...props} value={String(props.value)} choices={{ false: ifFalse, true: ifTrue }} />
    ),
    read: (values, name) => values.text(name) === "true",
  };
}

const entriesOf = <Settings,>(form: SettingsForm<Settings>): [keyof Settings & string, Setting<unknown>][] =>
  Object.entries(form) as [keyof Settings & string, Setting<unknown>][];

export function SettingFields<Settings>({
  form,
  settings,
}: {
  form: SettingsForm<Settings>;
  settings: Settings;
}): VNode {
  return (
    <div class="fields">
      {entriesOf(form).map(([name, { control, ...rest }]) =>
        control.show({ ...rest, name: `settings.${name}`, value: settings[name] }),
      )}
    </div>
  );
}

/** Only what the operator changed is sent, so that a change which someone else has made meanwhile stays. */
export function changedSettings<Settings>(
  form: SettingsForm<Settings>,
  before: Settings,
  values: FormValues,
): { settings: Partial<Settings>; reset: string[] } {
  const changed = entriesOf(form)
    .map(([name, { control }]) => [name, control.read(values, `settings.${name}`, before[name])] as const)
    .filter(([name, value]) => JSON.stringify(value ?? null) !== JSON.stringify(before[name]));
  return {
    settings: Object.fromEntries(changed.filter(([, value]) => value !== undefined)) as Partial<Settings>,
    reset: changed.filter(([, value]) => value === undefined).map(([name]) => enumName(name)),
  };
}
