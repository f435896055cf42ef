// Messages for `serialization: "advanced"`: a length, and then the value in V8's format.
const { Buffer } = require("buffer");
const { DefaultDeserializer, DefaultSerializer } = require("v8");

const LENGTH_SIZE = 4;

// On a channel, Node says of each host object whether it is a view of bytes, or stands for a plain object.
const VIEW_TAG = 0;

class MessageSerializer extends DefaultSerializer {
  _writeHostObject(view) {
    this.writeUint32(VIEW_TAG);
    super._writeHostObject(view);
  }
}

class MessageDeserializer extends DefaultDeserializer {
  _readHostObject() {
    return this.readUint32() === VIEW_TAG ? super._readHostObject() : this.readValue();
  }
}

class AdvancedFormat {
  #chunks = [];
  #size = 0;
  #neededSize = LENGTH_SIZE;

  encode(message) {
    const serializer = new MessageSerializer();
    serializer.writeHeader();
    serializer.writeValue(message);
    const body = serializer.releaseBuffer();
    const length = Buffer.alloc(LENGTH_SIZE);
    length.writeUInt32BE(body.length);
    return Buffer.concat([length, body]);
  }

  decode(chunk) {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size < this.#neededSize) return [];
    const messages = [];
    let bytes = Buffer.concat(this.#chunks);
    const sizeOfNext = () => LENGTH_SIZE + (bytes.length < LENGTH_SIZE ? 0 : bytes.readUInt32BE());
    while (bytes.length >= (this.#neededSize = sizeOfNext())) {
      const deserializer = new MessageDeserializer(bytes.subarray(LENGTH_SIZE, this.#neededSize));
      deserializer.readHeader();
      messages.push(deserializer.readValue());
      bytes = bytes.subarray(this.#neededSize);
    }
    this.#chunks = [bytes];
    this.#size = bytes.length;
    return messages;
  }
}

module.exports = { AdvancedFormat };
