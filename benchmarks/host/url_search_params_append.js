const url = new URL("https://example.com/search");
for (let round = 0; round < 1_000_000; round++) url.searchParams.append(`key${round}`, "two words");
console.log(url.href.length);
