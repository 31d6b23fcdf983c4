// C#'s definitions by Roslyn, for `languages.py --parser`: paths on standard input, and a line of JSON for each.
// Compile it against the Microsoft.CodeAnalysis libraries in the .NET SDK's Roslyn/bincore.
using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

while (Console.ReadLine() is string path)
{
    var tree = CSharpSyntaxTree.ParseText(File.ReadAllText(path), new CSharpParseOptions(LanguageVersion.Preview));
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        (string name, string kind) = node switch
        {
            BaseTypeDeclarationSyntax n => (n.Identifier.ValueText, "class"),
            DelegateDeclarationSyntax n => (n.Identifier.ValueText, "type"),
            MethodDeclarationSyntax n => (n.Identifier.ValueText, "method"),
            LocalFunctionStatementSyntax n => (n.Identifier.ValueText, "function"),
            ConstructorDeclarationSyntax n => (n.Identifier.ValueText, "method"),
            DestructorDeclarationSyntax n => ("~" + n.Identifier.ValueText, "method"),
            OperatorDeclarationSyntax n => ("operator" + n.OperatorToken.Text, "method"),
            ConversionOperatorDeclarationSyntax n => ("operator " + n.Type.ToString().Split('<')[0], "method"),
            IndexerDeclarationSyntax => ("this", "method"),
            PropertyDeclarationSyntax n => (n.Identifier.ValueText, "variable"),
            EventDeclarationSyntax n => (n.Identifier.ValueText, "variable"),
            EnumMemberDeclarationSyntax n => (n.Identifier.ValueText, "variable"),
            VariableDeclaratorSyntax { Parent.Parent: BaseFieldDeclarationSyntax } n => (n.Identifier.ValueText, "variable"),
            _ => ("", ""),
        };
        var line = node.GetLocation().GetLineSpan().StartLinePosition.Line + 1;
        if (name != "") Console.WriteLine(JsonSerializer.Serialize(new { path, name, line, kind }));
    }
}
