// Countries that have changed their clocks since ICU 72 was made, and a zone that is newer than it.
const july = year => new Date(Date.UTC(year, 6, 15, 22, 30));

for (const timeZone of ["America/Mexico_City", "Africa/Cairo", "Asia/Almaty", "America/Nuuk", "america/ciudad_juarez", "Europe/Oslo"]) {
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "longOffset" });
  console.log([2021, 2024].map(year => clock.format(july(year))).join(" | "));
}
const almaty = new Intl.DateTimeFormat("en-GB", { timeZone: "Asia/Almaty", hour: "2-digit", minute: "2-digit" });
console.log(almaty.formatRange(july(2024), +july(2024) + 3600_000).replace(/\s/g, ""), almaty.format(july(2100)));
console.log(july(2023).toLocaleTimeString("en-US", { timeZone: "America/Mexico_City" }));

// After 2037 a zone's file gives a rule, and no list. This shows each day on which the offset changes.
for (const timeZone of ["Africa/Cairo", "America/Nuuk", "Europe/Dublin", "Australia/Lord_Howe", "America/Santiago"]) {
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = time => clock.format(time).split(" ")[1].replace("+00:00", "");
  const changes = [];
  for (let time = Date.UTC(2044, 0); time < Date.UTC(2045, 0); time += 86400_000) {
    if (offsetAt(time) === offsetAt(time + 86400_000)) continue;
    let moment = time;
    while (offsetAt(moment) === offsetAt(time)) moment += 1800_000;
    changes.push(new Date(moment).toISOString(), offsetAt(moment));
  }
  console.log(...changes, offsetAt(july(100_000)));
}
