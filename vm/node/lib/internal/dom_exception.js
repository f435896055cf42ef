// https://webidl.spec.whatwg.org/#idl-DOMException
const { invalidThis } = require("internal/errors");
const { defineConstants, defineInterface, isObject } = require("internal/web_interface");

// In the order of their codes, from 1.
const LEGACY_ERRORS = [
  ["IndexSizeError", "INDEX_SIZE_ERR"],
  ["DOMStringSizeError", "DOMSTRING_SIZE_ERR"],
  ["HierarchyRequestError", "HIERARCHY_REQUEST_ERR"],
  ["WrongDocumentError", "WRONG_DOCUMENT_ERR"],
  ["InvalidCharacterError", "INVALID_CHARACTER_ERR"],
  ["NoDataAllowedError", "NO_DATA_ALLOWED_ERR"],
  ["NoModificationAllowedError", "NO_MODIFICATION_ALLOWED_ERR"],
  ["NotFoundError", "NOT_FOUND_ERR"],
  ["NotSupportedError", "NOT_SUPPORTED_ERR"],
  ["InUseAttributeError", "INUSE_ATTRIBUTE_ERR"],
  ["InvalidStateError", "INVALID_STATE_ERR"],
  ["SyntaxError", "SYNTAX_ERR"],
  ["InvalidModificationError", "INVALID_MODIFICATION_ERR"],
  ["NamespaceError", "NAMESPACE_ERR"],
  ["InvalidAccessError", "INVALID_ACCESS_ERR"],
  ["ValidationError", "VALIDATION_ERR"],
  ["TypeMismatchError", "TYPE_MISMATCH_ERR"],
  ["SecurityError", "SECURITY_ERR"],
  ["NetworkError", "NETWORK_ERR"],
  ["AbortError", "ABORT_ERR"],
  ["URLMismatchError", "URL_MISMATCH_ERR"],
  ["QuotaExceededError", "QUOTA_EXCEEDED_ERR"],
  ["TimeoutError", "TIMEOUT_ERR"],
  ["InvalidNodeTypeError", "INVALID_NODE_TYPE_ERR"],
  ["DataCloneError", "DATA_CLONE_ERR"],
];

class DOMException extends Error {
  #name;
  #message;

  // The second argument is a name, or has a `name` and a `cause`.
  constructor(message = "", options = "Error") {
    super(undefined, isObject(options) ? options : undefined);
    this.#name = `${isObject(options) ? options.name : options}`;
    this.#message = `${message}`;
    Error.captureStackTrace(this, new.target); // Only now can it have the right heading.
  }

  static #check(value) {
    if (!isObject(value) || !(#name in value)) throw invalidThis("DOMException");
    return value;
  }

  get name() {
    return DOMException.#check(this).#name;
  }
  get message() {
    return DOMException.#check(this).#message;
  }
  get code() {
    const wanted = DOMException.#check(this).#name;
    return LEGACY_ERRORS.findIndex(([name]) => name === wanted) + 1;
  }
}
defineInterface(DOMException);
defineConstants(DOMException, Object.fromEntries(LEGACY_ERRORS.map(([, constant], index) => [constant, index + 1])));

module.exports = { DOMException };
