import {
  type ASTVisitor,
  GraphQLError,
  specifiedRules,
  type ValidationContext,
  type ValidationRule,
} from "graphql";

/** The 2025 specification forbids this. graphql-js 16 lets it through, and then throws for want of a field. */
function subscriptionFieldIsUnconditional(context: ValidationContext): ASTVisitor {
  return {
    Directive(node) {
      const { value: name } = node.name;
      const atRoot = context.getParentType() === context.getSchema().getSubscriptionType();
      if (atRoot && (name === "skip" || name === "include")) {
        context.reportError(
          new GraphQLError(`@${name} may not be used at the root of a subscription.`, { nodes: node }),
        );
      }
    },
  };
}

export const rules: readonly ValidationRule[] = [...specifiedRules, subscriptionFieldIsUnconditional];
