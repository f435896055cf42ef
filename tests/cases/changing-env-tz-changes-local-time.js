// modes: on
// Assigning process.env.TZ changes the zone of local times from then on.
for (const zone of ["UTC", "Asia/Tokyo", "America/New_York"]) {
  process.env.TZ = zone;
  const date = new Date(Date.UTC(2020, 0, 15, 12));
  console.log(zone, date.getHours(), date.getTimezoneOffset());
}
