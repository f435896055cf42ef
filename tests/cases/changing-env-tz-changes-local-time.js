// modes: on
// Assigning process.env.TZ changes the zone of local times from then on.
for (const zone of ["UTC", "Asia/Tokyo", "America/New_York"]) {
  process.env.TZ = zone;
  const date = new Date(Date.UTC(2020, 0, 15, 12));
  console.log(zone, date.getHours(), date.getTimezoneOffset());
}
// That holds for a date whose local time has been read before, in any year.
const dates = [0, -8e15, 8e15, -62167219200001].map(time => new Date(time));
for (process.env.TZ of ["Etc/GMT-9", "Etc/GMT+3"])
  console.log(dates.map(date => [date.getFullYear(), date.getMonth(), date.getDate(), date.getHours()].join()).join(" "));
