export let count = 0;
export const increment = () => count++;
export const log = [await "awaited"];
export { count as "a name" };
export default function () {}
