import { badInput } from "../../model/errors.ts";

/** What people most often mean by an abbreviation. Node reads several otherwise: BST as Dhaka, and EST without summer time. */
const usualMeanings: Record<string, string> = {
  BST: "Europe/London",
  IST: "Asia/Kolkata or Europe/Dublin",
  CEST: "Europe/Paris",
  "EST EDT ET": "America/New_York",
  "CST CDT CT": "America/Chicago or Asia/Shanghai",
  "MST MDT MT": "America/Denver or America/Phoenix",
  "PST PDT PT": "America/Los_Angeles or Asia/Manila",
  "AST ADT": "America/Halifax or Asia/Riyadh",
  NST: "America/St_Johns",
  SST: "Asia/Singapore or Pacific/Pago_Pago",
  ART: "America/Argentina/Buenos_Aires",
  ECT: "America/Guayaquil or Europe/Paris",
  "AET AEST AEDT": "Australia/Sydney",
  CAT: "Africa/Maputo",
  EAT: "Africa/Nairobi",
};

/** The names of three letters that have only one meaning, which is also Node's. */
const unambiguous = ["UTC", "UCT", "GMT", "WET", "CET", "MET", "EET", "JST", "HST", "PRC", "ROC", "ROK"];

export function checkTimeZone(timezone: string): void {
  const name = timezone.toUpperCase();
  const meaning = Object.entries(usualMeanings).find(([names]) => names.split(" ").includes(name))?.[1];
  if (meaning || (/^[A-Z]{3}$/.test(name) && !unambiguous.includes(name))) {
    const advice = meaning ? `Name a place, such as ${meaning}` : "Name a place, in the form Europe/Paris";
    throw badInput(
      "timezone",
      `${JSON.stringify(timezone)} is an abbreviation, and those are ambiguous. ${advice}`,
    );
  }
  try {
    new Intl.DateTimeFormat("en", { timeZone: timezone });
  } catch {
    throw badInput("timezone", `${JSON.stringify(timezone)} is not a time zone, such as Europe/Paris`);
  }
}
