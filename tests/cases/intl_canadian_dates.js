// "en-CA" is the usual way to a date in the order of ISO 8601.
const date = new Date("2024-02-09T15:04Z");
const twoDigits = { month: "2-digit", day: "2-digit" };
for (const options of [
  {},
  { dateStyle: "short" },
  { dateStyle: "short", timeStyle: "short", hour12: false },
  { year: "numeric", ...twoDigits },
  { year: "2-digit", ...twoDigits },
  { year: "numeric", month: "numeric" },
  { month: "numeric", day: "numeric" },
  { dateStyle: "medium" },
]) {
  console.log(new Intl.DateTimeFormat("en-CA", { timeZone: "UTC", ...options }).format(date));
}
