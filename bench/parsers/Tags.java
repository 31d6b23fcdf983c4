// Kotlin's definitions by its compiler's parser, for `languages.py --parser`: paths on standard input, and a line of
// JSON for each. ktfmt's jar holds that parser: java -cp ktfmt.jar Tags.java
import com.facebook.ktfmt.format.Parser;
import java.io.*;
import java.nio.file.*;
import org.jetbrains.kotlin.com.intellij.psi.util.PsiTreeUtil;
import org.jetbrains.kotlin.psi.*;

class Tags {
  public static void main(String[] arguments) throws Exception {
    var factory = new KtPsiFactory(Parser.INSTANCE.parse("").getProject(), false);
    for (String path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      String text = Files.readString(Path.of(path)).replace("\r\n", "\n");
      KtFile file = factory.createFile(Path.of(path).getFileName().toString(), text);
      for (var each : PsiTreeUtil.findChildrenOfType(file, KtNamedDeclaration.class)) {
        String kind = kind(each);
        if (kind == null || each.getName() == null) continue;
        long line = 1 + text.chars().limit(each.getTextOffset()).filter(c -> c == '\n').count();
        System.out.printf("{\"path\": \"%s\", \"name\": \"%s\", \"line\": %d, \"kind\": \"%s\"}%n",
            path, each.getName().replace("\"", "\\\""), line, kind);
      }
    }
    System.exit(0);
  }

  static String kind(KtNamedDeclaration each) {
    if (each instanceof KtEnumEntry) return "variable";
    if (each instanceof KtClassOrObject || each instanceof KtTypeAlias) return "class";
    if (each instanceof KtNamedFunction || each instanceof KtSecondaryConstructor) return "function";
    if (each instanceof KtProperty property && !property.isLocal()) return "variable";
    return each instanceof KtParameter parameter && parameter.hasValOrVar() ? "variable" : null;
  }
}
