import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Band } from "../../model/queue.ts";
import { DurationField, type FieldProps, TextField } from "../forms/fields.tsx";
import { missing } from "../forms/form-values.ts";
import type { Control } from "./setting.tsx";

function BandsField({ name, value }: FieldProps<Band[]>): VNode {
  const [rows, setRows] = useState<{ key: number; band?: Band }[]>(
    (value ?? []).map((band, key) => ({ key, band })),
  );
  return (
    <div class="stack full">
      {rows.map(({ key, band }, index) => (
        <div key={key} class="band-row">
          <TextField
            name={`${name}[${index}].name`}
            label={`Band ${index + 1}`}
            required
            value={band?.name}
          />
          <TextField
            name={`${name}[${index}].maxPriority`}
            label="Up to priority"
            required
            value={band?.maxPriority}
          />
          <TextField name={`${name}[${index}].weight`} label="Weight" required value={band?.weight ?? 1} />
          <DurationField
            name={`${name}[${index}].slaMs`}
            label="SLA"
            placeholder="None"
            value={band?.slaMs}
          />
          <button
            type="button"
            aria-label={`Remove band ${index + 1}`}
            onClick={() => setRows(rows.toSpliced(index, 1))}
          >
            Remove
          </button>
        </div>
      ))}
      <p>
        <button type="button" onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }])}>
          Add a band
        </button>{" "}
        <span class="muted">
          A band is a range of priorities with a share of the service. The most urgent comes first.
        </span>
      </p>
    </div>
  );
}

export const bands: Control<Band[]> = {
  show: (props) => <BandsField {...props} />,
  read(values, name) {
    const read: Band[] = [];
    for (let at = `${name}[0]`; values.all(`${at}.name`).length > 0; at = `${name}[${read.length}]`) {
      read.push({
        name: values.required(`${at}.name`),
        maxPriority: values.whole(`${at}.maxPriority`) ?? missing(`${at}.maxPriority`),
        weight: values.whole(`${at}.weight`) ?? missing(`${at}.weight`),
        slaMs: values.durationMs(`${at}.slaMs`) ?? null,
      });
    }
    return read;
  },
};
