// Swift's definitions by SwiftSyntax, for `languages.py --parser`: paths on standard input, and a line of JSON for each.
// Compile it with -I and -L set to the toolchain's lib/swift/host.
import Glibc
import SwiftParser
import SwiftSyntax

func tags(_ node: Syntax) -> [(TokenSyntax, String)] {
  if let it = node.as(FunctionDeclSyntax.self) { return [(it.name, "function")] }
  if let it = node.as(InitializerDeclSyntax.self) { return [(it.initKeyword, "method")] }
  if let it = node.as(DeinitializerDeclSyntax.self) { return [(it.deinitKeyword, "method")] }
  if let it = node.as(SubscriptDeclSyntax.self) { return [(it.subscriptKeyword, "method")] }
  if let it = node.as(EnumCaseElementSyntax.self) { return [(it.name, "variable")] }
  if let it = node.as(VariableDeclSyntax.self), node.parent?.is(MemberBlockItemSyntax.self) == true {
    return it.bindings.compactMap { $0.pattern.as(IdentifierPatternSyntax.self) }.map { ($0.identifier, "variable") }
  }
  return node.asProtocol(NamedDeclSyntax.self).map { [($0.name, "type")] } ?? []
}

func walk(_ node: Syntax, _ path: String, _ lines: SourceLocationConverter) {
  for (name, kind) in tags(node) {
    let line = name.startLocation(converter: lines).line
    print(#"{"path": "\#(path)", "name": "\#(name.text)", "line": \#(line), "kind": "\#(kind)"}"#)
  }
  for child in node.children(viewMode: .sourceAccurate) { walk(child, path, lines) }
}

while let path = readLine() {
  let file = fopen(path, "r")!
  var bytes: [UInt8] = []
  while case let byte = fgetc(file), byte != EOF { bytes.append(UInt8(byte)) }
  fclose(file)
  let tree = Parser.parse(source: String(decoding: bytes, as: UTF8.self))
  walk(Syntax(tree), path, SourceLocationConverter(fileName: path, tree: tree))
}
