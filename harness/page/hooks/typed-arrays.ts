const ELEMENTS = 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 BigInt64 BigUint64 Float16 Float32 Float64';

/** The names of their constructors. An older browser lacks some. */
export const TYPED_ARRAYS = ELEMENTS.split(' ').map((element) => `${element}Array`);
