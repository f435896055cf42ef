// Each of Intl's services, on data that has been the same in many versions of ICU.
const show = (...values) => console.log(JSON.stringify(values).replace(/\s/g, " "));
const date = new Date(Date.UTC(2020, 0, 15, 20, 30, 5));

show(Intl.getCanonicalLocales(["EN-us", "iw", "de-u-kn-true-co-phonebk"]), `${new Intl.Locale("zh-TW").maximize()}`);
show(["z", "ä", "a"].sort(new Intl.Collator("sv").compare), "ä".localeCompare("z", "de"));
show("a10".localeCompare("a9", "en", { numeric: true }), "i".toLocaleUpperCase("tr"));

show((1234.5).toLocaleString("de-DE", { style: "currency", currency: "EUR" }), (10n ** 40n).toLocaleString("en"));
show([1234.5, date].toLocaleString("de", { timeZone: "UTC" }));
show(new Intl.NumberFormat("en", { notation: "compact" }).format(1234567));
show(new Intl.NumberFormat("en", { style: "unit", unit: "kilometer-per-hour" }).formatToParts(-1000.5));
show(new Intl.NumberFormat("en", { maximumFractionDigits: 20 }).format("0.10000000000000000001"));
show(new Intl.NumberFormat("en").formatRange(1, 5), new Intl.PluralRules("en", { type: "ordinal" }).select(22));

show(date.toLocaleString("en-US", { timeZone: "Asia/Tokyo" }), date.toLocaleDateString("en-GB", { timeZone: "-05:00" }));
show(new Intl.DateTimeFormat("fr", { dateStyle: "full", timeZone: "UTC" }).format(date));
show(new Intl.DateTimeFormat("en", { hour: "numeric", hour12: false, timeZone: "utc" }).resolvedOptions());
show(new Date(Date.UTC(1500, 0, 1)).toLocaleDateString("en", { timeZone: "UTC" }));
for (const zone of ["America/New_York", "Asia/Tokyo"]) {
  process.env.TZ = zone;
  show(new Intl.DateTimeFormat().resolvedOptions().timeZone, date.toLocaleTimeString("en-US"));
}

show(new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "days"));
show(new Intl.ListFormat("en").format(["a", "b", "c"]), new Intl.DisplayNames("en", { type: "region" }).of("DE"));
show(new Intl.DurationFormat("en", { style: "digital" }).format({ days: 1, hours: 2, seconds: 3, milliseconds: 400 }));
show(Array.from(new Intl.Segmenter().segment("e\u0301👨‍👩‍👧🇩🇪"), ({ index }) => index));

for (const wrong of [{ timeZone: "Mars/Olympus" }, { month: "huge" }, { dateStyle: "long", day: "numeric" }]) {
  try {
    date.toLocaleString("en", wrong);
  } catch (error) {
    show(error.name);
  }
}
