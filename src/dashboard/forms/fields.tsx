import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import type { RateLimit } from "../../model/queue.ts";

// A field's name is the path of its value in the API's call, by which an error finds the field again.

export interface FieldProps<Value> {
  name: string;
  label: string;
  /** What it holds at first. */
  value?: Value | null | undefined;
  hint?: string | undefined;
  /** What it means when it is empty. */
  placeholder?: string | undefined;
  required?: boolean;
}

type ControlProps = {
  id: string;
  name: string;
  "aria-describedby": string | undefined;
  "data-label": string;
};

function Field({
  name,
  label,
  hint,
  control,
}: FieldProps<unknown> & { control(props: ControlProps): ComponentChildren }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div>{control({ id, name, "aria-describedby": hint && `${id}-hint`, "data-label": label })}</div>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** The first field of a dialog gets the focus, and typing then replaces what it holds. */
const selectAll = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => currentTarget.select();

/** It serves for whole numbers too, since some phones offer no minus sign in a field of the type "number". */
export function TextField(props: FieldProps<string | number> & { readOnly?: boolean; list?: string }): VNode {
  const { value, placeholder, required, readOnly, list } = props;
  return (
    <Field
      {...props}
      control={(control) => (
        <input
          {...control}
          {...{ placeholder, required, readOnly, list }}
          defaultValue={String(value ?? "")}
          autocomplete="off"
          autocapitalize="off"
          onFocus={selectAll}
        />
      )}
    />
  );
}

const units = { days: 86_400_000, hours: 3_600_000, minutes: 60_000, seconds: 1000, ms: 1 };

function durationInputs(
  control: Omit<ControlProps, "id">,
  ms: number | null | undefined,
  placeholder?: string,
  usualUnit: keyof typeof units = "seconds",
): VNode {
  const unit = (ms && Object.values(units).find((each) => ms % each === 0)) || units[usualUnit];
  return (
    <>
      <input
        {...control}
        inputMode="decimal"
        placeholder={placeholder}
        defaultValue={ms == null ? "" : String(ms / unit)}
      />
      <select name={`${control.name} unit`} aria-label={`${control["data-label"]}: unit`}>
        {Object.entries(units).map(([word, each]) => (
          <option key={word} value={each} selected={each === unit}>
            {word}
          </option>
        ))}
      </select>
    </>
  );
}

/** `unit` is the one that an empty field offers. */
export function DurationField(props: FieldProps<number> & { unit?: keyof typeof units }): VNode {
  return (
    <Field
      {...props}
      control={(control) => durationInputs(control, props.value, props.placeholder, props.unit)}
    />
  );
}

export function RateField(props: FieldProps<RateLimit>): VNode {
  const { name, label, value, placeholder } = props;
  const window = {
    name: `${name}.perMs`,
    "data-label": `${label}: window`,
    "aria-label": `${label}: window`,
  };
  return (
    <Field
      {...props}
      name={`${name}.count`}
      control={(control) => (
        <>
          <input
            {...control}
            inputMode="numeric"
            placeholder={placeholder}
            defaultValue={String(value?.count ?? "")}
          />
          <span class="muted">in</span>
          {durationInputs(
            { ...control, ...window, id: undefined } as Omit<ControlProps, "id">,
            value?.perMs ?? 1000,
          )}
        </>
      )}
    />
  );
}

export function ChoiceField(props: FieldProps<string> & { choices: Record<string, string> }): VNode {
  return (
    <Field
      {...props}
      control={(control) => (
        <select {...control}>
          {Object.entries(props.choices).map(([value, text]) => (
            <option key={value} value={value} selected={value === props.value}>
              {text}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function JsonField(props: FieldProps<unknown> & { rows?: number }): VNode {
  const text = props.value == null ? "" : JSON.stringify(props.value, null, 2);
  return (
    <Field
      {...props}
      control={(control) => (
        <textarea
          {...control}
          rows={props.rows ?? 5}
          spellcheck={false}
          placeholder="JSON"
          defaultValue={text}
        />
      )}
    />
  );
}
