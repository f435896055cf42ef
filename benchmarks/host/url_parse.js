let length = 0;
for (let round = 0; round < 1_000_000; round++) {
  const url = new URL(`https://user@www.example.com:8080/docs/../guide/page${round % 100}?lang=en&id=${round}#top`);
  length += url.hostname.length + url.pathname.length + url.search.length;
}
console.log(length);
