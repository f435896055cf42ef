// Rules that are newer than ICU 72, before and after the last change that a zone's file lists.
const zones = ["America/Mexico_City", "America/Ciudad_Juarez", "America/Nuuk", "Africa/Cairo", "Asia/Almaty"];
const times = ["2021-07-01T12:00Z", "2024-04-25T21:59Z", "2024-04-25T22:00Z", "2025-01-01T02:00Z", "2050-07-01T12:00Z"];
for (const timeZone of [...zones, "Australia/Lord_Howe", "Europe/Dublin"]) {
  const format = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
  console.log(timeZone, times.map(time => format.format(new Date(time))).join(", "));
}

const mexico = { timeZone: zones[0], hour: "2-digit", hourCycle: "h23" };
const [noon, evening] = [new Date("2024-07-01T18:00Z"), new Date("2024-07-02T01:00Z")];
console.log(new Intl.DateTimeFormat("en", mexico).formatRange(noon, evening).match(/\d+/g));
console.log(noon.toLocaleTimeString("en", { ...mexico, timeZoneName: "longOffset" }));

for (const timeZone of ["America/../UTC", "America/Argentina", "America/", "posix/UTC", "tzdata.zi"]) {
  try {
    noon.toLocaleString("en", { timeZone });
  } catch (error) {
    console.log(error.name);
  }
}
