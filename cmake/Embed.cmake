# Script mode: writes the comma-separated files NAMES into the C++ source OUTPUT. They become byte arrays, because
# MSVC limits the length of a string literal.
string(REPLACE "," ";" names "${NAMES}")
set(arrays "")
set(rows "")
set(index 0)
foreach(name IN LISTS names)
  file(READ ${name} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "const unsigned char k_${index}[] = {\n${bytes}0};\n")
  string(APPEND rows "      {\"${name}\", {reinterpret_cast<const char*>(k_${index}), sizeof k_${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.hpp\"
namespace gpu_doctor {
namespace {
${arrays}}
std::span<const EmbeddedFile> embedded_files() {
  static const EmbeddedFile k_files[] = {
${rows}  };
  return k_files;
}
}
")
