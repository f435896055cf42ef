import weft from "weft";
import Account, { open } from "./support/account.lua";
import { rep } from "lua:string";
import { same } from "../js/support/check.js";

same([open === Account.open, open(3).deposit(4), rep("ab", 2), weft.eval("lua", "6 * 7")], [true, 7, "abab", 42]);
