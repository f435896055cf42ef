import { hoisted, late } from "../language_modules.mjs";

export const fromCycle = [hoisted()];
try {
  late;
} catch (error) {
  fromCycle.push(error.name);
}
