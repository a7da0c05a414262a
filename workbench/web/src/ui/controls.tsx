import type { LucideIcon } from "lucide-react";
import type { ReactNode, Ref } from "react";

interface ButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => unknown;
  disabled?: boolean;
  pressed?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, disabled, pressed }: ButtonProps) {
  return (
    <button
      type="button"
      className="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={() => onClick()}
    >
      <Icon />
    </button>
  );
}

export function Button({
  icon: Icon,
  label,
  onClick,
  disabled,
  pressed,
  primary,
}: ButtonProps & { primary?: boolean }) {
  return (
    <button
      type="button"
      className={primary ? "button primary" : "button"}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={() => onClick()}
    >
      <Icon />
      {label}
    </button>
  );
}

interface SectionProps {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
  ref?: Ref<HTMLElement>;
}

export function Section({ title, action, children, ref }: SectionProps) {
  return (
    <section ref={ref} className="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </section>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
